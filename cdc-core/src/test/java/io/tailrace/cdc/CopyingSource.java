package io.tailrace.cdc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A source that says it can copy the tables {@code orders} and {@code items}. The test adds the steps. */
class CopyingSource extends MemorySource {
    volatile List<String> captured = List.of("shop.*");
    volatile boolean startsWithCopy = true;

    /** What each reader found left to do, as "list" or as table, stage and cursor. */
    final List<List<String>> found = new CopyOnWriteArrayList<>();

    /** Adds a step that only one reader takes, as a real one does not copy a chunk twice. */
    CopyingSource step(Consumer<TableCopies> step) {
        AtomicBoolean taken = new AtomicBoolean();
        add((Consumer<TableCopies>) copies -> {
            if (!taken.getAndSet(true)) {
                step.accept(copies);
            }
        });
        return this;
    }

    /** Adds the steps that list both tables and leave them WAITING. */
    CopyingSource defineAll() {
        return step(copies -> {
            copies.list(List.of(Shop.ORDERS, Shop.ITEMS), List.of());
            for (TableName table : List.of(Shop.ORDERS, Shop.ITEMS)) {
                copies.define(table, List.of(Shop.ddl(DdlKind.CREATE_TABLE, "CREATE " + table.table(), table)), 10);
            }
        });
    }

    CopyingSource copyAll() {
        return defineAll()
                .step(copies -> List.of(Shop.ORDERS, Shop.ITEMS).forEach(table -> {
                    copies.begin(table);
                    copies.end(table, "");
                }));
    }

    List<String> lastFound() {
        return found.get(found.size() - 1);
    }

    @Override
    public ChangeReader<Done> open(ReadRequest<Done> request) throws Exception {
        ChangeReader<Done> reader = super.open(request);
        AtomicBoolean looked = new AtomicBoolean();
        return sink -> {
            if (!looked.getAndSet(true)) {
                List<String> left = new ArrayList<>(sink.copies().needsList() ? List.of("list") : List.of());
                sink.copies()
                        .pending()
                        .forEach(task ->
                                left.add((task.table().table() + " " + task.stage() + " " + task.cursor()).strip()));
                found.add(left);
            }
            return reader.poll(sink);
        };
    }

    @Override
    public Optional<TableFilter> copyableTables() {
        return Optional.of(TableFilter.of(captured, List.of()));
    }

    @Override
    public boolean startsWithCopy() {
        return startsWithCopy;
    }
}
