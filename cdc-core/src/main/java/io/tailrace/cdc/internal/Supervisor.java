package io.tailrace.cdc.internal;

import static java.util.Objects.requireNonNull;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.CheckpointStore;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.MetricRegistry;
import io.tailrace.cdc.PipelineState;
import io.tailrace.cdc.Position;
import io.tailrace.cdc.RetryableException;
import io.tailrace.cdc.RunningPipeline;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** Runs a pipeline on its reading thread: it holds the lock, retries failed attempts, and stops on request. */
public final class Supervisor implements RunningPipeline {
    private static final System.Logger LOG = System.getLogger(Supervisor.class.getName());

    /** Tells of a failure in the background, which nobody may be waiting for. An application that is can switch it off. */
    private static final System.Logger FAILURES = System.getLogger(RunningPipeline.class.getName());

    private final Plan<?> plan;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final CompletableFuture<Void> completion = new CompletableFuture<>();
    private final Map<String, Thread> threads = new ConcurrentHashMap<>();
    private volatile PipelineState state = PipelineState.STARTING;

    private Supervisor(Plan<?> plan) {
        this.plan = plan;
    }

    public static Supervisor launch(Plan<?> plan) {
        Supervisor supervisor = new Supervisor(plan);
        supervisor.newThread("source", supervisor::run).start();
        return supervisor;
    }

    private Thread newThread(String role, Runnable work) {
        Thread thread = new Thread(work, "tailrace-" + plan.service() + "-" + role);
        threads.put(role, thread);
        return thread;
    }

    private void run() {
        List<Plan.Target> dryRuns =
                plan.targets().stream().filter(Plan.Target::isDryRun).toList();
        dryRuns.forEach(target -> LOG.log(Level.WARNING, target::dryRunNotice));
        CheckpointStore store = dryRuns.size() == plan.targets().size() ? null : plan.store();
        CdcException failure = null;
        try (AutoCloseable lock = store == null ? () -> {} : store.lock(plan.service())) {
            runAttempts(plan);
        } catch (Throwable e) {
            failure = Failures.keepOrWrap("Pipeline '" + plan.service() + "' failed", e);
        }
        dryRuns.forEach(this::reportDryRun);
        state = failure == null ? PipelineState.STOPPED : PipelineState.FAILED;
        for (CompletableFuture<Void> waiting : List.of(started, completion)) {
            if (failure == null) {
                waiting.complete(null);
            } else {
                waiting.completeExceptionally(failure);
            }
        }
    }

    private <P extends Position<P>> void runAttempts(Plan<P> typed) throws InterruptedException {
        Attempt.Memory<P> memory = new Attempt.Memory<>(typed);
        LongAdder retries = plan.metrics().counter("retries");
        long failuresInARow = 0;
        while (true) {
            Attempt<P> attempt = new Attempt<>(typed, memory, this::isStopRequested);
            CdcException failure =
                    attempt.run((name, work) -> newThread("target-" + name, work), () -> enter(PipelineState.RUNNING));
            if (failure == null && attempt.needsRestart() && !isStopRequested()) {
                continue;
            } else if (failure == null) {
                return;
            }
            if (!(failure instanceof RetryableException) || isStopRequested()) {
                throw failure;
            }
            failuresInARow = attempt.wasHealthy() ? 1 : failuresInARow + 1;
            long retried = failuresInARow - 1;
            Duration delay = plan.retry()
                    .delayBefore(failuresInARow)
                    .orElseThrow(() -> new CdcException(
                            "Gave up after " + retried + " retries. " + failure.getMessage(), failure));
            LOG.log(Level.WARNING, () -> failure.getMessage() + " Retrying in " + describe(delay) + ".");
            retries.increment();
            enter(PipelineState.RETRYING);
            if (stop.await(delay.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        }
    }

    private void enter(PipelineState next) {
        state = next;
        started.complete(null);
    }

    private void reportDryRun(Plan.Target target) {
        MetricRegistry metrics = plan.metrics().tagged("target", target.name());
        long ddl = metrics.tagged("type", EventType.DDL_STATEMENT.jsonName()).total("dry_run_events");
        long records = metrics.total("dry_run_events") - ddl;
        LOG.log(
                Level.WARNING,
                () -> target.label() + " was a DRY RUN. It would have got " + records + " records and " + ddl
                        + " schema changes.");
    }

    private boolean isStopRequested() {
        return stop.getCount() == 0;
    }

    /** Waits until the pipeline runs or retries, and throws if it could not start. */
    public void awaitStart() {
        waitFor(started);
        completion.exceptionally(failure -> {
            FAILURES.log(Level.ERROR, () -> "Pipeline '" + plan.service() + "' has stopped.", failure);
            return null;
        });
    }

    @Override
    public void await() {
        waitFor(completion);
    }

    private void waitFor(CompletableFuture<Void> event) {
        try {
            event.get();
        } catch (ExecutionException e) {
            throw (CdcException) requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            try {
                close();
                if (completion.isDone()) {
                    waitFor(completion);
                }
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public PipelineState state() {
        PipelineState now = state;
        boolean ended = now == PipelineState.STOPPED || now == PipelineState.FAILED;
        return !ended && isStopRequested() ? PipelineState.STOPPING : now;
    }

    @Override
    public CompletableFuture<Void> completion() {
        return completion.copy();
    }

    @Override
    public MetricRegistry metrics() {
        return plan.metrics();
    }

    @Override
    public void close() {
        stop.countDown();
        if (threads.containsValue(Thread.currentThread())) {
            return;
        }
        boolean ended = completion
                .handle((result, failure) -> true)
                .completeOnTimeout(false, plan.stopTimeout().toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (!ended) {
            List<Thread> busy =
                    threads.values().stream().filter(Thread::isAlive).toList();
            busy.forEach(Thread::interrupt);
            throw new CdcException("Pipeline '" + plan.service() + "' did not stop within "
                    + describe(plan.stopTimeout()) + ", and these threads were interrupted: "
                    + busy.stream().map(Thread::getName).sorted().collect(Collectors.joining(", "))
                    + ". Nothing is lost: the next run goes on from the checkpoints.");
        }
    }

    private static String describe(Duration duration) {
        return duration.toMillisPart() == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }
}
