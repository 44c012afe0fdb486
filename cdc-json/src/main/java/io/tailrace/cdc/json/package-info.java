/**
 * Tailrace's JSON format. {@link io.tailrace.cdc.json.JsonEventWriter} writes it,
 * {@link io.tailrace.cdc.json.JsonEventReader} reads it, and {@link io.tailrace.cdc.json.JsonLinesTarget} sends it to a
 * file or to standard output.
 */
@NullMarked
package io.tailrace.cdc.json;

import org.jspecify.annotations.NullMarked;
