/** What Tailrace's MySQL adapters share. */
@NullMarked
package io.tailrace.cdc.mysql;

import org.jspecify.annotations.NullMarked;
