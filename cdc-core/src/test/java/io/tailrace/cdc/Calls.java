package io.tailrace.cdc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notes the calls that a source, target or store gets, and lets a test act or fail inside them. */
final class Calls {
    interface Action {
        void run() throws Exception;
    }

    private final List<String> names = Collections.synchronizedList(new ArrayList<>());
    private final Map<String, Action> actions = new ConcurrentHashMap<>();
    final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    void note(String name) throws Exception {
        names.add(name);
        threads.add(Thread.currentThread());
        for (Map.Entry<String, Action> action : actions.entrySet()) {
            if (name.startsWith(action.getKey())) {
                action.getValue().run();
            }
        }
    }

    void on(String prefix, Action action) {
        actions.put(prefix, action);
    }

    void once(String prefix, Action action) {
        on(prefix, () -> {
            actions.remove(prefix);
            action.run();
        });
    }

    void fail(String prefix, Exception failure) {
        on(prefix, () -> {
            throw failure;
        });
    }

    void failOnce(String prefix, Exception failure) {
        once(prefix, () -> {
            throw failure;
        });
    }

    List<String> all() {
        return List.copyOf(names);
    }

    long count(String prefix) {
        return all().stream().filter(name -> name.startsWith(prefix)).count();
    }
}
