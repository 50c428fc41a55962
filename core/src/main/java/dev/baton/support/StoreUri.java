package dev.baton.support;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A URI of the form {@code scheme://[user[:password]@]host[:port],...[/path][?option=value&...][#fragment]}, which {@link
 * java.net.URI} cannot read because of its several hosts. Everything is percent-decoded. No message quotes a part that
 * could be a misplaced password.
 *
 * @param user null if absent or empty
 * @param path empty, or starting with a slash and not ending with one
 * @param options by their names in lower case
 */
public record StoreUri(
        String scheme,
        @Nullable String user,
        @Nullable String password,
        List<Address> addresses,
        String path,
        Map<String, String> options,
        @Nullable String fragment) {

    private static final Pattern FORM =
            Pattern.compile("(?<scheme>[A-Za-z][A-Za-z0-9+.-]*)://(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
                    + "(?<hosts>[^/?#@]*)(?<path>/[^?#@]*)?(?:\\?(?<query>[^#@]*))?(?:#(?<fragment>[^@]*))?");
    private static final Pattern ADDRESS =
            Pattern.compile("(?:\\[(?<v6>[0-9A-Fa-f:.]+)]|(?<host>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
    private static final int MAX_LENGTH = 8192;

    /** One server. The host is in lower case, and an IPv6 address has no brackets. */
    public record Address(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /**
     * Reads a URI.
     *
     * @param knownOptions the options that the store takes, in lower case
     * @throws IllegalArgumentException if it is malformed, or has any other option
     */
    public static StoreUri parse(String uri, int defaultPort, Set<String> knownOptions) {
        if (uri.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("A store URI must be at most " + MAX_LENGTH + " characters long");
        }
        Matcher parts = FORM.matcher(uri.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("The store URI must look like scheme://[user:password@]host:port, "
                    + "with any / ? # @ or % inside a password or option percent-encoded");
        }
        String user = parts.group("user");
        String password = parts.group("password");
        String path = parts.group("path");
        String fragment = parts.group("fragment");
        return new StoreUri(
                parts.group("scheme").toLowerCase(Locale.ROOT),
                user == null || user.isEmpty() ? null : decode(user),
                password == null ? null : decode(password),
                addresses(parts.group("hosts"), defaultPort),
                path == null ? "" : decode(path.replaceFirst("/$", "")),
                options(parts.group("query"), knownOptions),
                fragment == null ? null : decode(fragment.strip()));
    }

    private static List<Address> addresses(String hosts, int defaultPort) {
        List<Address> addresses = new ArrayList<>();
        for (String entry : hosts.split(",", -1)) {
            Matcher address = ADDRESS.matcher(entry.strip());
            String which = "Address " + (addresses.size() + 1) + " of the store URI";
            if (!address.matches()) {
                throw new IllegalArgumentException(which + " must be a host or host:port");
            }
            int port = address.group("port") == null ? defaultPort : Integer.parseInt(address.group("port"));
            if (port < 1 || port > 65_535) {
                throw new IllegalArgumentException(which + " must have a port from 1 to 65535");
            }
            String host = address.group("v6") == null ? address.group("host") : address.group("v6");
            addresses.add(new Address(host.toLowerCase(Locale.ROOT), port));
        }
        return List.copyOf(addresses);
    }

    private static Map<String, String> options(@Nullable String query, Set<String> known) {
        Map<String, String> options = new HashMap<>();
        for (String pair : query == null ? new String[0] : query.split("&", -1)) {
            if (pair.isBlank()) {
                continue;
            }
            String[] sides = pair.split("=", 2);
            if (sides.length < 2) {
                throw new IllegalArgumentException("Each option of the store URI must look like name=value");
            }
            String name = decode(sides[0]).strip().toLowerCase(Locale.ROOT);
            if (!known.contains(name)) {
                throw new IllegalArgumentException("Unknown option " + Names.quote(name) + " in the store URI; "
                        + (known.isEmpty()
                                ? "this store takes none"
                                : "this store takes " + String.join(", ", new TreeSet<>(known))));
            }
            if (options.put(name, decode(sides[1].strip())) != null) {
                throw new IllegalArgumentException("The store URI gives the option " + name + " twice");
            }
        }
        return Map.copyOf(options);
    }

    @SuppressWarnings("UnusedException") // The decoder's message quotes the text, which may be a password.
    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The store URI has a % that starts no escape: write it as %25");
        }
    }

    /** Returns the URI without its credentials and options, fit for messages. */
    @Override
    public String toString() {
        return scheme + "://" + addresses.stream().map(Address::toString).collect(Collectors.joining(","))
                + Names.escape(path) + (fragment == null ? "" : "#" + Names.escape(fragment));
    }
}
