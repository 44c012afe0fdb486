package io.tailrace.cdc.json;

import io.tailrace.cdc.Pipeline;
import io.tailrace.cdc.TargetOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** An endless pipeline in a process of its own, for what only a process has: standard output, and being killed. */
final class ChildPipeline {
    private ChildPipeline() {}

    /** Starts one that writes to the file, or to standard output if that is empty. */
    static Process start(Path state, String file, Path errors) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return new ProcessBuilder(java, "-cp", classPath, ChildPipeline.class.getName(), state.toString(), file)
                .redirectError(errors.toFile())
                .start();
    }

    public static void main(String[] args) {
        Pipeline.builder("shop")
                .source(new CountingSource(Long.MAX_VALUE))
                .stateDirectory(Path.of(args[0]))
                .target(
                        "log",
                        args[1].isEmpty()
                                ? JsonLinesTarget.toStandardOutput()
                                : JsonLinesTarget.toFile(Path.of(args[1])),
                        TargetOptions.defaults().sendData(true).flushInterval(Duration.ofMillis(20)))
                .build()
                .run();
    }
}
