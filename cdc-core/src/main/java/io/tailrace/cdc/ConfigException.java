package io.tailrace.cdc;

/** A setting that is missing or wrong. */
public final class ConfigException extends CdcException {
    private final String key;

    /** The problem is worded to follow the key's name, as in "must be true or false". */
    public ConfigException(String key, String problem) {
        super("'" + key + "' " + problem);
        this.key = key;
    }

    /** Returns the option's name, by which the command finds the line. */
    public String key() {
        return key;
    }
}
