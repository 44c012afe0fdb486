package io.tailrace.cdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.cdc.Ack;
import io.tailrace.cdc.ChangeBatch;
import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.ITarget;
import io.tailrace.cdc.Option;
import io.tailrace.cdc.Settings;
import io.tailrace.cdc.TargetFactory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A target that writes one short line for each change: to a file, or else to standard output or a given stream. */
public final class LinesTarget implements TargetFactory {
    enum Closing {
        QUIET,
        LOG,
        FAIL,
        HANG
    }

    private static final Option<String> PATH = Option.text("path", "The file.");
    private static final Option<Closing> ON_CLOSE =
            Option.choice("on_close", "What closing does.", Closing.class).orElse(Closing.QUIET);

    private final String type;
    private final OutputStream stream;

    public LinesTarget() {
        this("lines", new FileOutputStream(FileDescriptor.out));
    }

    LinesTarget(String type, OutputStream stream) {
        this.type = type;
        this.stream = stream;
    }

    @Override
    public String type() {
        return type;
    }

    @Override
    public List<Option<?>> options() {
        return List.of(PATH, ON_CLOSE);
    }

    @Override
    public ITarget create(Settings settings) {
        Optional<Path> file = settings.find(PATH).map(settings::resolve);
        return new ITarget() {
            @Override
            public Ack save(ChangeBatch batch) throws IOException {
                for (ChangeRecord change : batch) {
                    Object rows = change.metadata().get("txinfo_rowcount");
                    write(change.eventType() + " " + change.tableName() + " "
                            + change.record().get("id") + (rows == null ? "" : " of " + rows));
                }
                return Ack.DURABLE;
            }

            @Override
            public void onDdl(DdlEvent event) throws IOException {
                write(event.action().name());
            }

            @Override
            public void close() throws Exception {
                switch (settings.get(ON_CLOSE)) {
                    case QUIET -> {}
                    case LOG -> System.getLogger("io.tailrace.closing").log(System.Logger.Level.INFO, "Closed.");
                    case FAIL -> throw new IOException("The disk is gone");
                    case HANG -> new CompletableFuture<Void>().join();
                }
            }

            private void write(String line) throws IOException {
                byte[] bytes = (line + "\n").getBytes(UTF_8);
                if (file.isPresent()) {
                    Files.write(file.get(), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                } else {
                    stream.write(bytes);
                }
            }
        };
    }
}
