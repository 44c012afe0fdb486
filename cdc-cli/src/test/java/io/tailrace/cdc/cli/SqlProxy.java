package io.tailrace.cdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.tailrace.cdc.testkit.MySqlServer;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stands between a client without TLS and a test server, and springs a {@link Trap} at a chosen statement. */
final class SqlProxy implements AutoCloseable {
    private static final int HEADER_BYTES = 4;
    private static final int COM_QUERY = 3;

    enum When {
        /** The server never gets the statement. */
        BEFORE,
        /** The server has it, and does not learn that the client is gone until it has answered, as when a machine dies. */
        DURING,
        /** The server has answered, but the client never hears it. */
        AFTER
    }

    /** Waits for statements that start like each of its patterns in turn, with any others between. The last springs it. */
    static final class Trap {
        private final When when;
        private final Deque<Pattern> awaited = new ArrayDeque<>();

        private Runnable preparation = () -> {};

        Trap(When when, String... patterns) {
            this.when = when;
            Stream.of(patterns).map(Pattern::compile).forEach(awaited::add);
        }

        /** Runs the SQL in the session just before the server gets the last statement. */
        Trap preparedBy(Statement session, String sql) {
            preparation = () -> assertDoesNotThrow(() -> session.execute(sql));
            return this;
        }

        private synchronized boolean isSprungBy(String statement) {
            if (awaited.isEmpty() || !awaited.peek().matcher(statement).lookingAt()) {
                return false;
            }
            awaited.remove();
            return awaited.isEmpty();
        }

        @Override
        public synchronized String toString() {
            return when + " " + awaited;
        }
    }

    private record Armed(Trap trap, Runnable action, CompletableFuture<Void> sprung) {}

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile Armed armed = new Armed(new Trap(When.BEFORE), () -> {}, new CompletableFuture<>());

    SqlProxy(MySqlServer server) throws IOException {
        inBackground(() -> {
            while (true) {
                Link link = new Link(listener.accept(), new Socket(server.host(), server.port()));
                inBackground(link::forwardRequests);
                inBackground(link::forwardAnswers);
            }
        });
    }

    String uri() {
        return "mysql://127.0.0.1:" + listener.getLocalPort();
    }

    /** Replaces the last trap. The result completes once the action, which ends the client, is over. */
    CompletableFuture<Void> arm(Trap trap, Runnable action) {
        armed = new Armed(trap, action, new CompletableFuture<>());
        return armed.sprung();
    }

    private final class Link {
        private final Socket client;
        private final Socket server;

        /** Set while the server works on a statement; it runs when the answer begins. */
        private final AtomicReference<Runnable> beforeAnswer = new AtomicReference<>(() -> {});

        Link(Socket client, Socket server) throws IOException {
            this.client = client;
            this.server = server;
            for (Socket socket : List.of(client, server)) {
                socket.setTcpNoDelay(true);
                sockets.add(socket);
            }
        }

        void forwardRequests() throws IOException {
            try (client;
                    server) {
                DataInputStream in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
                while (true) {
                    byte[] header = new byte[HEADER_BYTES];
                    in.readFully(header);
                    int length = ByteBuffer.wrap(header)
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .getInt()
                            & 0xffffff;
                    byte[] packet = Arrays.copyOf(header, HEADER_BYTES + length);
                    in.readFully(packet, HEADER_BYTES, length);
                    forward(packet);
                }
            }
        }

        private void forward(byte[] packet) throws IOException {
            Armed now = armed;
            boolean isQuery = packet[HEADER_BYTES - 1] == 0 && packet[HEADER_BYTES] == COM_QUERY;
            // Trimming drops the command and the counts of its attributes.
            String statement = new String(packet, HEADER_BYTES, packet.length - HEADER_BYTES, UTF_8).trim();
            if (!isQuery || !now.trap().isSprungBy(statement)) {
                server.getOutputStream().write(packet);
                return;
            }
            now.trap().preparation.run();
            Runnable spring = () -> {
                now.action().run();
                now.sprung().complete(null);
            };
            if (now.trap().when == When.BEFORE) {
                spring.run();
                throw new EOFException("The statement is dropped, and its connection with it.");
            }
            CompletableFuture<Void> answered = new CompletableFuture<>();
            beforeAnswer.set(() -> {
                if (now.trap().when == When.AFTER) {
                    spring.run();
                }
                answered.complete(null);
            });
            server.getOutputStream().write(packet);
            if (now.trap().when == When.DURING) {
                spring.run();
            }
            answered.join();
        }

        void forwardAnswers() throws IOException {
            try (client) {
                byte[] buffer = new byte[8192];
                int length;
                while ((length = server.getInputStream().read(buffer)) >= 0) {
                    beforeAnswer.getAndSet(() -> {}).run();
                    client.getOutputStream().write(buffer, 0, length);
                }
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // This is how each of the proxy's threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
