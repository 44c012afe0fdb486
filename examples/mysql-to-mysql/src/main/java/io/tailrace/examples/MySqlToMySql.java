package io.tailrace.examples;

import io.tailrace.cdc.Pipeline;
import io.tailrace.cdc.RunningPipeline;
import io.tailrace.cdc.TargetOptions;
import io.tailrace.cdc.Verification;
import io.tailrace.cdc.processor.mysql.MySqlProcessor;
import io.tailrace.cdc.target.mysql.MySqlTarget;
import java.io.IOException;
import java.util.Objects;

/** Replicates the database {@code shop} until Enter is pressed, and then compares the replica with its source. */
public final class MySqlToMySql {
    private MySqlToMySql() {}

    public static void main(String[] args) throws IOException {
        var source = MySqlProcessor.builder(environment("SOURCE_URI"))
                .user("cdc")
                .password(environment("SOURCE_PASSWORD"))
                .tables("shop.*")
                .build();
        var replica = MySqlTarget.builder(environment("REPLICA_URI"))
                .user("cdc")
                .password(environment("REPLICA_PASSWORD"))
                .build();
        Pipeline.Builder pipeline = Pipeline.builder("shop")
                .source(source)
                .target(
                        "replica",
                        replica,
                        TargetOptions.defaults().sendData(true).executeDdl(true));

        try (RunningPipeline running = pipeline.build().start()) {
            System.out.println("Replicating shop.*. Press Enter to stop and verify.");
            System.in.read();
        }

        // What was committed just before the stop may not have been read yet.
        pipeline.untilCaughtUp(true).build().run();
        Verification verification = pipeline.build().verify();
        verification.tables().forEach(System.out::println);
        verification.notes().forEach(System.out::println);
        System.exit(verification.isEqual() ? 0 : 1);
    }

    private static String environment(String name) {
        return Objects.requireNonNull(System.getenv(name), "Set the environment variable " + name + ".");
    }
}
