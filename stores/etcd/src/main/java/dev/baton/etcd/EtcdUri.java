package dev.baton.etcd;

import dev.baton.support.RestartingClient;
import dev.baton.support.StoreUri;
import dev.baton.support.Tls;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** A URI of the form {@code etcd[s]://[user:password@]host[:port],...[/prefix][?ca=FILE&keystore=FILE&...]}. */
record EtcdUri(StoreUri parts) {
    static EtcdUri parse(String uri) {
        return parse(uri, Set.of("ca", "keystore", "keystorepassword"));
    }

    static EtcdUri parse(String uri, Set<String> options) {
        StoreUri parts = StoreUri.parse(uri, 2379, options);
        if (!parts.scheme().matches("etcds?") || parts.fragment() != null) {
            throw new IllegalArgumentException("An etcd URI must look like etcd://host:2379 or etcds://host:2379.");
        } else if ((parts.user() == null) != (parts.password() == null)) {
            throw new IllegalArgumentException("A login to etcd needs both parts, as in etcds://user:password@host.");
        } else if (parts.scheme().equals("etcd") && !parts.options().isEmpty()) {
            throw new IllegalArgumentException("The options of an etcd URI are for TLS. Write etcds:// to use them.");
        }
        return new EtcdUri(parts);
    }

    /** Returns what all of Baton's keys start with. It ends with a slash. */
    String prefix() {
        return (parts.path().isEmpty() ? "/baton" : parts.path()) + "/";
    }

    List<String> endpoints() {
        String scheme = parts.scheme().replace("etcd", "http");
        return parts.addresses().stream()
                .map(address -> scheme + "://" + address)
                .toList();
    }

    /** Nothing that handles a reply blocks, so the client needs no threads beside its selector. */
    Supplier<HttpClient> newClient() {
        Map<String, String> options = parts.options();
        String password = options.getOrDefault("keystorepassword", "");
        SSLContext tls = Tls.context(options.get("ca"), options.get("keystore"), password);
        return new RestartingClient<>(
                HttpClient.newBuilder().executor(Runnable::run).sslContext(tls)::build, client -> {});
    }
}
