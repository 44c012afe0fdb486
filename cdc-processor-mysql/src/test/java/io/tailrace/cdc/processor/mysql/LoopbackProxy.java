package io.tailrace.cdc.processor.mysql;

import io.tailrace.cdc.testkit.MySqlServer;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Forwards connections to a test server, and can make the open ones go silent without closing. */
final class LoopbackProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();

    LoopbackProxy(MySqlServer server) throws IOException {
        untilClosed(() -> {
            Socket client = listener.accept();
            Socket upstream = new Socket(server.host(), server.port());
            forward(client, upstream);
            forward(upstream, client);
        });
    }

    String uri() {
        return "mysql://127.0.0.1:" + listener.getLocalPort();
    }

    void silenceOpenConnections() {
        silenced.addAll(sockets);
    }

    private void forward(Socket from, Socket to) throws IOException {
        from.setTcpNoDelay(true);
        sockets.add(from);
        byte[] buffer = new byte[8192];
        untilClosed(() -> {
            int length = from.getInputStream().read(buffer);
            if (length < 0) {
                to.close();
                throw new EOFException();
            } else if (!silenced.contains(from)) {
                to.getOutputStream().write(buffer, 0, length);
            }
        });
    }

    private interface Step {
        void run() throws IOException;
    }

    private static void untilClosed(Step step) {
        Thread thread = new Thread(() -> {
            try {
                while (true) {
                    step.run();
                }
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
