package io.tailrace.cdc.testkit;

import java.io.IOException;
import java.sql.SQLException;

/** Wraps checked exceptions, so that tests need not declare them. */
final class Unchecked {
    interface Action {
        void run() throws IOException, InterruptedException, SQLException;
    }

    interface Producer<T> {
        T get() throws IOException, InterruptedException, SQLException;
    }

    private Unchecked() {}

    static void run(String failure, Action action) {
        get(failure, () -> {
            action.run();
            return true;
        });
    }

    static <T> T get(String failure, Producer<T> producer) {
        try {
            return producer.get();
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(failure + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(failure + ": interrupted", e);
        }
    }
}
