/**
 * Throwaway real servers, and contract tests for targets. Start with {@link io.tailrace.cdc.testkit.MySqlServer} or {@link
 * io.tailrace.cdc.testkit.TargetContract}.
 */
@NullMarked
package io.tailrace.cdc.testkit;

import org.jspecify.annotations.NullMarked;
