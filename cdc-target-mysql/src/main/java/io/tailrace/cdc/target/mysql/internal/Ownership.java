package io.tailrace.cdc.target.mysql.internal;

import java.util.Set;
import java.util.UUID;

/** A writer's name in the checkpoint table. It outlives a connection, so that a retry can tell that it was replaced. */
final class Ownership {
    private final String token = UUID.randomUUID().toString();
    private Set<String> partitions = Set.of();

    String token() {
        return token;
    }

    /** Returns the partitions that this writer took and has not given up. */
    Set<String> partitions() {
        return partitions;
    }

    void took(Set<String> taken) {
        partitions = Set.copyOf(taken);
    }

    void ended() {
        partitions = Set.of();
    }
}
