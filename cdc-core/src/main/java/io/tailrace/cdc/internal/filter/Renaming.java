package io.tailrace.cdc.internal.filter;

/** Marks a filter after which tables no longer have the source's names. */
public interface Renaming {}
