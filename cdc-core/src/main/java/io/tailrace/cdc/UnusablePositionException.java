package io.tailrace.cdc;

/**
 * The source cannot go on from a target's position: it is purged, ahead of the source, or from another one. The
 * pipeline adds where the checkpoints are kept, and how to start over.
 */
public final class UnusablePositionException extends CdcException {
    public UnusablePositionException(String message) {
        super(message);
    }
}
