package io.tailrace.cdc.internal;

import io.tailrace.cdc.Position;
import io.tailrace.cdc.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the problems of a pipeline's parts. One part's failure does not hide another's. */
public final class PipelineCheck {
    private PipelineCheck() {}

    public static <P extends Position<P>> List<Problem> run(Plan<P> plan) {
        List<Problem> ofTargets = new ArrayList<>();
        Map<String, P> positions = new LinkedHashMap<>();
        for (Plan.Target target : plan.targets()) {
            if (target.isDryRun()) {
                ofTargets.add(Problem.warning(target.dryRunNotice()));
            }
            String prefix = target.label() + ": ";
            try {
                Checkpoint<P> stored = new CheckpointKeeper<>(plan, target).inspect();
                if (stored != null) {
                    positions.put(target.name(), stored.position());
                }
            } catch (Exception e) {
                ofTargets.add(Problem.error(prefix + Failures.describe(e)));
            }
            try {
                for (Problem problem : target.target().check()) {
                    String message = prefix + problem.message();
                    ofTargets.add(problem.isError() ? Problem.error(message) : Problem.warning(message));
                }
            } catch (Exception e) {
                ofTargets.add(Problem.error(prefix + Failures.describe(e)));
            }
        }
        List<Problem> all = new ArrayList<>();
        try {
            all.addAll(plan.processor().check(positions));
        } catch (Exception e) {
            all.add(Problem.error(Failures.describe(e)));
        }
        // A target's own check may find what reading its checkpoint found.
        Set<String> seen = new HashSet<>();
        ofTargets.stream().filter(problem -> seen.add(problem.message())).forEach(all::add);
        return all;
    }
}
