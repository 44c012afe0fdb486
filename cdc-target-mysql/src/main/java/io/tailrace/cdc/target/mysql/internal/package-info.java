/** The MySQL target's workings. Nothing here is API. */
@NullMarked
package io.tailrace.cdc.target.mysql.internal;

import org.jspecify.annotations.NullMarked;
