package io.tailrace.cdc.json;

import java.io.IOException;
import java.io.OutputStream;

/** Passes bytes on in whole lines. Only a line longer than the buffer goes in parts, so that memory stays bounded. */
final class LineBuffer extends OutputStream {
    private static final int CAPACITY = 256 << 10;

    private final byte[] bytes = new byte[CAPACITY];
    private OutputStream destination = OutputStream.nullOutputStream();
    private int size;
    private int wholeLinesSize;

    /** Drops what it holds, and sends what follows to this stream. */
    void redirect(OutputStream out) {
        destination = out;
        size = 0;
        wholeLinesSize = 0;
    }

    void endLine() throws IOException {
        write('\n');
        wholeLinesSize = size;
    }

    void drain() throws IOException {
        passOn(size);
    }

    @Override
    public void write(int b) throws IOException {
        makeRoom();
        bytes[size++] = (byte) b;
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        int copied = 0;
        while (copied < length) {
            makeRoom();
            int count = Math.min(length - copied, CAPACITY - size);
            System.arraycopy(source, offset + copied, bytes, size, count);
            size += count;
            copied += count;
        }
    }

    private void makeRoom() throws IOException {
        if (size == CAPACITY) {
            passOn(wholeLinesSize > 0 ? wholeLinesSize : size);
        }
    }

    private void passOn(int count) throws IOException {
        if (count > 0) {
            destination.write(bytes, 0, count);
            size -= count;
            System.arraycopy(bytes, count, bytes, 0, size);
            wholeLinesSize = 0;
        }
    }
}
