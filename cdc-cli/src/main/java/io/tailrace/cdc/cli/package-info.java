/** The {@code cdc} command and its pipeline file. It finds sources and targets by {@link java.util.ServiceLoader}. */
@NullMarked
package io.tailrace.cdc.cli;

import org.jspecify.annotations.NullMarked;
