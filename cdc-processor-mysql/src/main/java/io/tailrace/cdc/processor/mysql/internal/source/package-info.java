/** Where the binlog comes from: a server or a folder of files. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.processor.mysql.internal.source;

import org.jspecify.annotations.NullMarked;
