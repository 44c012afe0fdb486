# Starts the JVM, for ./cdc and bin/cdc. They define fail, $lib and $launcher.

find_java() {
    if [ -n "${JAVA_HOME:-}" ]; then
        java=$JAVA_HOME/bin/java
        [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at a JDK 17 or later, or unset it."
    else
        java=$(command -v java) || fail "Java was not found. Install a JDK 17 or later, and put it on the PATH or in JAVA_HOME."
    fi
    banner=$("$java" -version 2>&1 </dev/null) || true
    version=$(printf '%s\n' "$banner" | sed -n 's/^[a-z]* version "\(1\.\)\{0,1\}\([0-9][0-9]*\).*/\2/p')
    [ -n "$version" ] || fail "'$java -version' shows no version. Install a JDK 17 or later, and point JAVA_HOME at it."
    [ "$version" -ge 17 ] || fail "$java is Java $version. Install a JDK 17 or later, and point JAVA_HOME at it."
}

# In an ASCII locale Java cannot read other letters in file names, arguments and the environment.
leave_ascii_locale() {
    case $(locale charmap 2>/dev/null) in
        ANSI_X3.4-1968 | US-ASCII | ASCII)
            utf8=$(locale -a 2>/dev/null | grep -Ei '^(C|en_US)\.utf-?8$' | head -n 1)
            [ -z "$utf8" ] || export LC_ALL="$utf8"
            ;;
    esac
}

# A pipeline keeps little alive, which suits the simplest collector. A user's own choice would clash with these.
choose_memory() {
    given=" ${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-} "
    case $given in
        *-XX:+Use*GC\ * | *@* | *-XX:Flags=* | *-XX:VMOptionsFile=*) memory= ;;
        *-Xm[snx]* | *RAM* | *HeapSize* | *New*) memory=-XX:+UseSerialGC ;;
        *) memory='-XX:+UseSerialGC -Xms128m -Xmn80m -XX:SurvivorRatio=2' ;;
    esac
}

# An archive of classes shortens the start. It fits only the JVM and the jars that it was made for.
archive_classes() {
    jvm=$lib/.classes-$(printf '%s\n' "$banner" | grep -v 'Picked up' | cksum | tr ' ' -)
    archive=$jvm-$({ printf '%s\n' "$lib" && LC_ALL=C TZ=UTC0 ls -n "$lib" | grep '\.jar$'; } | cksum | tr ' ' -)
    [ ! -e "$archive" ] && [ -w "$lib" ] || return 0
    rm -f "$jvm"-*
    # Where none can be made, the empty file prevents another try.
    : >"$archive" 2>/dev/null || return 0
    "$java" -Xshare:dump "-XX:SharedClassListFile=$launcher/classes.txt" "-XX:SharedArchiveFile=$archive.$$" \
        -cp "$lib/*" </dev/null >/dev/null 2>&1 && mv -f "$archive.$$" "$archive" 2>/dev/null || rm -f "$archive.$$"
}

run_java() {
    leave_ascii_locale
    choose_memory
    archive_classes
    set -- -cp "$lib/*" io.tailrace.cdc.cli.Main "$@"
    # JAVA_OPTS is split at spaces but not expanded.
    set -f
    set -- $memory ${JAVA_OPTS:-} "$@"
    [ ! -s "$archive" ] || set -- "-XX:SharedArchiveFile=$archive" "$@"
    exec "$java" "@$launcher/jvm.options" "$@"
}
