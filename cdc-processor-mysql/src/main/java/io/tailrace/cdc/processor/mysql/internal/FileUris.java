package io.tailrace.cdc.processor.mysql.internal;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads {@code file:} URIs. */
public final class FileUris {
    private static final String SCHEME = "file:";

    private FileUris() {}

    /** Returns the path of a file URI. People type paths as they are, so only the {@code file:///} form is unescaped. */
    public static Optional<String> path(String uri) {
        if (!uri.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Optional.empty();
        }
        String path = uri.substring(SCHEME.length());
        if (path.startsWith("///")) {
            try {
                return Optional.of(Path.of(new URI(SCHEME + path)).toString());
            } catch (URISyntaxException | IllegalArgumentException notEscaped) {
                return Optional.of(path.substring(2));
            }
        }
        return Optional.of(path.startsWith("//") ? path.substring(2) : path);
    }
}
