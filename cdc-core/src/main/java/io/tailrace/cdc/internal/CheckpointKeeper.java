package io.tailrace.cdc.internal;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.CheckpointStore;
import io.tailrace.cdc.IExactlyOnceTarget;
import io.tailrace.cdc.Position;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads and stores one target's checkpoint, and decides between the store's copy and the target's own. */
final class CheckpointKeeper<P extends Position<P>> {
    /** A pipeline reads its source as one partition. */
    private static final String PARTITION = "main";

    private static final System.Logger LOG = System.getLogger(CheckpointKeeper.class.getName());

    private final String service;
    private final Plan.Target target;
    private final @Nullable CheckpointStore store;
    private final CheckpointFormat<P> format;

    /** Outlives a retry, so that nothing durable is repeated even when the store lags or there is none. */
    private @Nullable Checkpoint<P> durable;

    private @Nullable Checkpoint<P> stored;

    CheckpointKeeper(Plan<P> plan, Plan.Target target) {
        this.service = plan.service();
        this.target = target;
        this.store = target.isDryRun() ? null : plan.store();
        this.format = new CheckpointFormat<>(plan.processor());
    }

    /** Returns where the started target goes on, or null if it is new. */
    @Nullable
    Checkpoint<P> resume() throws Exception {
        if (store == null) {
            return durable;
        }
        stored = loadFromStore();
        Checkpoint<P> found = durable != null ? durable : stored;
        if (target.target() instanceof IExactlyOnceTarget exact) {
            String own = exact.claim(Set.of(PARTITION)).get(PARTITION);
            if (own != null) {
                found = format.decode(own, "the target");
            } else if (found != null) {
                requireAcceptance(
                        "it has no checkpoint of its own although it ran before, so its data was removed or"
                                + " replaced",
                        "delete " + store.describe(service, target.name()));
                durable = null;
                return found.withRowsWithheld(
                        found.rowsWithheld() && !target.options().sendData());
            }
        }
        durable = found;
        return found == null ? null : withWithheldRowsAccepted(found);
    }

    /** Returns the store's copy, if a run could go on from it. The target need not be started. */
    @Nullable
    Checkpoint<P> inspect() throws Exception {
        Checkpoint<P> found = loadFromStore();
        return found == null ? null : withWithheldRowsAccepted(found);
    }

    private @Nullable Checkpoint<P> loadFromStore() throws Exception {
        if (store == null) {
            return null;
        }
        String place = store.describe(service, target.name());
        return store.load(service, target.name())
                .map(text -> format.decode(text, place))
                .orElse(null);
    }

    private Checkpoint<P> withWithheldRowsAccepted(Checkpoint<P> checkpoint) {
        if (!checkpoint.rowsWithheld() || !target.options().sendData()) {
            return checkpoint;
        }
        requireAcceptance("its checkpoint moved past rows while send_data was off", "delete its checkpoint and data");
        return checkpoint.withRowsWithheld(false);
    }

    private void requireAcceptance(String cause, String howToStartOver) {
        if (!target.options().acceptMissedChanges()) {
            throw new CdcException(cause + ". To begin again at the source's 'start', " + howToStartOver
                    + ". To go on without the earlier changes, set 'missed_changes: accept' on the target.");
        }
        LOG.log(Level.WARNING, () -> target.label() + " goes on without earlier changes, as accepted: " + cause + ".");
    }

    /** Returns the checkpoint as an {@link IExactlyOnceTarget} stores it. */
    Map<String, String> byPartition(Checkpoint<P> checkpoint) {
        return store == null ? Map.of() : Map.of(PARTITION, format.encode(checkpoint));
    }

    boolean isDurable(Checkpoint<P> checkpoint) {
        return checkpoint.equals(durable);
    }

    void markDurable(Checkpoint<P> checkpoint) {
        durable = checkpoint;
    }

    /** Brings the store up to what is durable. */
    void store() throws Exception {
        if (store != null && durable != null && !durable.equals(stored)) {
            store.save(service, target.name(), format.encode(durable));
            stored = durable;
        }
    }
}
