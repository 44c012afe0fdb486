/** Connection settings and errors, shared by the MySQL adapters. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.mysql.internal.connection;

import org.jspecify.annotations.NullMarked;
