package io.tailrace.cdc.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds and runs programs that end by themselves. */
final class Programs {
    interface StartListener {
        void started(long pid) throws IOException;
    }

    private Programs() {}

    static Optional<Path> find(List<Path> directories, String name) {
        return directories.stream()
                .map(directory -> directory.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** Returns the standard output, or throws with the standard error when the program fails. */
    static String run(ProcessBuilder program) throws IOException, InterruptedException {
        return run(program, pid -> {});
    }

    static String run(ProcessBuilder program, StartListener listener) throws IOException, InterruptedException {
        // Files and not pipes: reading a pipe ignores the interrupt of a test that timed out.
        Path directory = Files.createTempDirectory("tailrace-program-");
        Path output = directory.resolve("stdout");
        Path errors = directory.resolve("stderr");
        try {
            Process process = program.redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            try {
                listener.started(process.pid());
                process.getOutputStream().close();
                int status = process.waitFor();
                if (status != 0) {
                    throw new IOException(program.command().get(0) + " exited with " + status + ":\n" + text(errors));
                }
                return text(output);
            } finally {
                process.destroyForcibly();
            }
        } finally {
            Directories.delete(directory);
        }
    }

    /** Unlike Files.readString, this tolerates bytes that are not UTF-8. */
    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
