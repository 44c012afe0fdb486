/** Throwaway real servers for tests. Start with {@link io.tailrace.cdc.testkit.MySqlServer}. */
@NullMarked
package io.tailrace.cdc.testkit;

import org.jspecify.annotations.NullMarked;
