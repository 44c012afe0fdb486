package io.tailrace.cdc.cli;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;

/** Has the JDK load its cryptography on another core while the command reads its file. Nothing is sent anywhere. */
final class TlsWarmUp {
    private TlsWarmUp() {}

    static void start() {
        Thread thread = new Thread(TlsWarmUp::writeGreeting, "cdc-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void writeGreeting() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], new TrustManager[0], null);
            SSLEngine client = context.createSSLEngine();
            client.setUseClientMode(true);
            client.wrap(
                    ByteBuffer.allocate(0),
                    ByteBuffer.allocate(client.getSession().getPacketBufferSize()));
        } catch (GeneralSecurityException | SSLException e) {
            System.getLogger(TlsWarmUp.class.getName())
                    .log(System.Logger.Level.DEBUG, "A connection that needs TLS will meet this too.", e);
        }
    }
}
