/** What {@code examples/run} puts around each example: throwaway servers, and writes to capture. */
@NullMarked
package io.tailrace.examples.demos;

import org.jspecify.annotations.NullMarked;
