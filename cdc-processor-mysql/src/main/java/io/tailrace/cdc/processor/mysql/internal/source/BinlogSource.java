package io.tailrace.cdc.processor.mysql.internal.source;

import io.tailrace.cdc.Problem;
import java.util.List;

/** A place that has a binlog. */
public interface BinlogSource {
    /** Looks at the log as it is now. It throws if capture cannot work there. */
    Binlog inspect();

    /** Lists the source's own problems. {@code running} leaves out advice that is not worth a line at each start. */
    List<Problem> check(boolean running);
}
