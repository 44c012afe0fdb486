package io.tailrace.cdc;

/** One step of a rename. A swap takes several, which apply in order. */
public record TableRename(TableName from, TableName to) {}
