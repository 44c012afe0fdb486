package io.tailrace.cdc.cli;

import io.tailrace.cdc.RunningPipeline;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Writes each record of System.Logger and java.util.logging as one line with the time in UTC. */
final class Logs {
    private static volatile boolean stackTraces;

    private Logs() {}

    /** Must run before anything logs. */
    static void sendTo(PrintWriter err) {
        System.setProperty("java.util.logging.manager", LastingManager.class.getName());
        Logger root = Logger.getLogger("");
        for (Handler standard : root.getHandlers()) {
            root.removeHandler(standard);
        }
        root.addHandler(new LineHandler(err));
    }

    static void showStackTraces(boolean show) {
        stackTraces = show;
    }

    /** The standard manager drops its handlers as soon as a signal arrives, while the pipeline is still stopping. */
    public static final class LastingManager extends LogManager {
        @Override
        public void reset() {}
    }

    private static final class LineHandler extends Handler {
        private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
                .withZone(ZoneOffset.UTC);

        private final PrintWriter err;
        private final SimpleFormatter messages = new SimpleFormatter();

        LineHandler(PrintWriter err) {
            this.err = err;
        }

        @Override
        public synchronized void publish(LogRecord record) {
            int level = record.getLevel().intValue();
            boolean isWarning = level >= Level.WARNING.intValue();
            if (RunningPipeline.class.getName().equals(record.getLoggerName())) {
                // The command prints a pipeline's failure itself.
                return;
            }
            // Drivers tell of every connection they make.
            if (!isWarning && !String.valueOf(record.getLoggerName()).startsWith("io.tailrace.")) {
                return;
            }
            String label = level >= Level.SEVERE.intValue() ? "ERROR" : isWarning ? "WARN" : "INFO";
            Throwable thrown = record.getThrown();
            String message = messages.formatMessage(record) + (thrown == null ? "" : " (" + thrown + ")");
            err.println(TIME.format(record.getInstant()) + " " + label + " " + SafeText.line(message));
            if (thrown != null && stackTraces) {
                SafeText.stackTrace(thrown).forEach(err::println);
            }
        }

        @Override
        public void flush() {
            err.flush();
        }

        @Override
        public void close() {
            flush();
        }
    }
}
