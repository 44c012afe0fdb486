package io.tailrace.cdc;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The numbers of the transactions that are done. Like a GTID set, it is only partly ordered. */
record Done(Set<Integer> transactions) implements Position<Done> {
    static Done of(Integer... transactions) {
        return new Done(Set.of(transactions));
    }

    static Done parse(String text) {
        return new Done(
                text.isEmpty()
                        ? Set.of()
                        : Stream.of(text.split(",")).map(Integer::valueOf).collect(Collectors.toSet()));
    }

    @Override
    public Map<String, String> fields() {
        return Map.of(
                "done", transactions.stream().sorted().map(String::valueOf).collect(Collectors.joining(",")));
    }

    @Override
    public boolean covers(String transaction) {
        return transactions.contains(Integer.valueOf(transaction));
    }

    @Override
    public Done advancedTo(Done reached) {
        Set<Integer> both = new TreeSet<>(transactions);
        both.addAll(reached.transactions);
        return new Done(both);
    }
}
