package io.tailrace.cdc.target.mysql.internal;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.ChangeRecord;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a row whose stored generated columns or checks depend on the time zone, as {@code DATE(ts)} does. The log does not
 * name the source session's zone, so this looks for one in which the row comes out as it did there.
 */
final class ZoneSearch {
    private static final int QUARTER_HOUR = 15 * 60;
    private static final List<ZoneOffset> OFFSETS = IntStream.rangeClosed(-12 * 4, 14 * 4)
            .boxed()
            .sorted(Comparator.comparingInt(quarters -> Math.abs(quarters) + (quarters % 4 == 0 ? 0 : 100)))
            .map(quarters -> ZoneOffset.ofTotalSeconds(quarters * QUARTER_HOUR))
            .toList();

    private final Session session;

    /** The one that worked last comes first. */
    private final List<ZoneOffset> zones = new ArrayList<>(OFFSETS);

    ZoneSearch(Session session) {
        this.session = session;
    }

    void write(Mapping mapping, ChangeRecord record) throws SQLException {
        SingleChange change = new SingleChange(session, mapping, record);
        CdcException refusal = null;
        session.execute("SAVEPOINT before_zone");
        try {
            for (int i = 0; i < zones.size(); i++) {
                session.useZone(zones.get(i));
                try {
                    if (change.writeComputingAlike()) {
                        zones.add(0, zones.remove(i));
                        return;
                    }
                } catch (CdcException e) {
                    refusal = refusal == null ? e : refusal;
                }
                session.execute("ROLLBACK TO before_zone");
            }
        } finally {
            if (session.isOpen()) {
                session.useZone(ZoneOffset.UTC);
            }
        }
        throw refusal != null
                ? refusal
                : Errors.rejected(
                        session,
                        record,
                        "in no time zone does it compute the source's values for "
                                + mapping.zoned().stream()
                                        .map(field -> field.source().name())
                                        .toList(),
                        "Make those ordinary columns there, with ALTER TABLE ... MODIFY.");
    }
}
