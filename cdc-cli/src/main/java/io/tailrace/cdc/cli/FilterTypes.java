package io.tailrace.cdc.cli;

import io.tailrace.cdc.ConfigException;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.Filter;
import io.tailrace.cdc.Filters;
import io.tailrace.cdc.Option;
import io.tailrace.cdc.Settings;
import io.tailrace.cdc.TableFilter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The filters that a pipeline file can name. */
final class FilterTypes {
    /** A source's keys of the same names are held to these rules too. */
    static final Option<List<String>> TABLES =
            Option.texts("tables", "The tables to keep.").map(TableGlobs::checkedNotEmpty);

    static final Option<List<String>> EXCLUDE_TABLES =
            Option.texts("exclude_tables", "The tables to drop.").map(TableGlobs::checked);

    private static final Option<List<EventType>> EVENTS = Option.texts(
                    "events_to_stream", "List the event types to keep, as in [INSERT, UPDATE].")
            .map(FilterTypes::parseEventTypes)
            .required();

    record Kind(List<Option<?>> options, Function<Settings, Filter> factory) {}

    private FilterTypes() {}

    static Map<String, Kind> byType() {
        return new TreeMap<>(Map.of(
                "tables", new Kind(List.of(TABLES, EXCLUDE_TABLES), FilterTypes::tables),
                "event_types", new Kind(List.of(EVENTS), FilterTypes::eventTypes),
                "transaction_info", new Kind(List.of(), settings -> Filters.transactionInfo())));
    }

    private static Filter tables(Settings settings) {
        if (settings.find(TABLES).isEmpty() && settings.find(EXCLUDE_TABLES).isEmpty()) {
            throw new ConfigException(TABLES.name(), "is missing. This filter needs it, or 'exclude_tables'.");
        }
        return TableFilter.of(
                settings.find(TABLES).orElse(List.of()),
                settings.find(EXCLUDE_TABLES).orElse(List.of()));
    }

    private static Filter eventTypes(Settings settings) {
        List<EventType> types = settings.get(EVENTS);
        return Filters.eventTypes(types.get(0), types.stream().skip(1).toArray(EventType[]::new));
    }

    private static List<EventType> parseEventTypes(List<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("is empty. List the event types to keep, as in [INSERT, UPDATE].");
        }
        return names.stream().map(FilterTypes::parseEventType).toList();
    }

    private static EventType parseEventType(String name) {
        for (EventType type : EventType.values()) {
            if (type.name().equalsIgnoreCase(name.strip()) || type.jsonName().equalsIgnoreCase(name.strip())) {
                return type;
            }
        }
        List<String> known =
                Arrays.stream(EventType.values()).map(EventType::jsonName).toList();
        throw new IllegalArgumentException(
                "has the unknown event type '" + name + "'. " + Spelling.suggest(name, known));
    }
}
