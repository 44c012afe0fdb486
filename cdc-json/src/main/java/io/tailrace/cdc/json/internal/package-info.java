/** Not part of the API: anything here may change. */
@NullMarked
package io.tailrace.cdc.json.internal;

import org.jspecify.annotations.NullMarked;
