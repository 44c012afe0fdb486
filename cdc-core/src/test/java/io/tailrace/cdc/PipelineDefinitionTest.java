package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PipelineDefinitionTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void refusesAnIncompleteOrAmbiguousDefinition() {
        ExactTarget exact = new ExactTarget();

        assertThatThrownBy(() -> rig.pipeline().build()).hasMessageContaining("at least one target");
        assertThatThrownBy(() -> Pipeline.builder(" ")).hasMessageContaining("needs a name");
        assertThatThrownBy(() -> rig.pipeline().target("a\nb", exact, BOTH)).hasMessageContaining("control characters");
        assertThatThrownBy(() -> rig.pipeline(BOTH).target("out", exact, BOTH)).hasMessageContaining("Two targets");
        assertThatThrownBy(() -> rig.pipeline().target("a", exact, BOTH).target("b", exact, BOTH))
                .hasMessageContaining("same target");
        assertThatThrownBy(() -> rig.pipeline().queueBytes(0)).hasMessageContaining("above zero");
    }

    @Test
    void checkListsEveryProblemAndStartsNothing() {
        rig.source.add(insert(1));
        rig.run(rig.pipeline().target("good", new MemoryTarget(), BOTH));
        rig.store.saved.put("bad", "?");
        Map<String, String> before = Map.copyOf(rig.store.saved);
        MemorySource source = new MemorySource() {
            @Override
            public List<Problem> check(Map<String, Done> positions) {
                return List.of(Problem.error("Purged: " + positions.get("good").transactions()));
            }
        };
        MemoryTarget target = new MemoryTarget() {
            @Override
            public List<Problem> check() {
                return List.of(Problem.warning("Slow."));
            }
        };

        List<Problem> problems = rig.pipeline()
                .source(source)
                .target("good", rig.target, BOTH)
                .target("bad", target, BOTH)
                .target("dry", rig.target, TargetOptions.defaults())
                .build()
                .check();

        assertThat(problems)
                .extracting(Problem::toString)
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("error: Purged: [1]"),
                        line -> assertThat(line)
                                .startsWith("error: Target 'bad'")
                                .contains("damaged"),
                        line -> assertThat(line).isEqualTo("warning: Target 'bad': Slow."),
                        line -> assertThat(line).startsWith("warning: Target 'dry' is a DRY RUN"));
        assertThat(List.of(source.calls, target.calls, rig.target.calls))
                .allMatch(calls -> calls.all().isEmpty());
        assertThat(rig.store.saved).isEqualTo(before);
    }
}
