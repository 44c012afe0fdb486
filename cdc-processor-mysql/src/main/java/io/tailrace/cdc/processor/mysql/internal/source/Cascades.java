package io.tailrace.cdc.processor.mysql.internal.source;

/** What users are told about foreign-key cascades, which older servers apply without logging them. */
public final class Cascades {
    private Cascades() {}

    public static boolean areLoggedBy(int serverVersion) {
        return serverVersion >= 9_06_00;
    }

    public static String warning(String tables) {
        return "CHANGES WILL BE MISSING for " + tables + ": MySQL before 9.6 does not log the rows that a cascading"
                + " foreign key deletes or updates. Apply the cascade where the changes are consumed, change those rows"
                + " explicitly, or upgrade to 9.6.";
    }
}
