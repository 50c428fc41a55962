package dev.baton.kubernetes;

import dev.baton.StoreSetupException;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.support.Names;
import dev.baton.support.RestartingClient;
import dev.baton.support.StoreUri;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.util.Map;
import java.util.Set;

/**
 * Serves {@code kubernetes://[NAMESPACE][?kubeconfig=FILE&context=NAME&server=URL&qps=N]}. Without options, the client is
 * set up as usual: from the pod's service account, or else from the user's kubeconfig.
 */
public final class KubernetesStoreProvider implements StoreProvider {
    /** Stands in for a missing namespace while the URI is parsed. It is no valid namespace. */
    private static final String OWN_NAMESPACE = "_";

    /** Is called by {@link java.util.ServiceLoader}. */
    public KubernetesStoreProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("kubernetes");
    }

    @Override
    public StoreFactory at(String uri) {
        String complete = uri.replaceFirst("^kubernetes:(//)?(?=$|\\?)", "kubernetes://" + OWN_NAMESPACE);
        StoreUri parts = StoreUri.parse(complete, 1, Set.of("kubeconfig", "context", "server", "qps"));
        if (!complete.matches("(?s)kubernetes://[\\w-]+/?(\\?[^#]*)?")) {
            throw new IllegalArgumentException(
                    "A Kubernetes URI must look like kubernetes://NAMESPACE. It names no host:"
                            + " the server comes from the pod, from a kubeconfig file or from the option server.");
        }
        String given = parts.addresses().get(0).host();
        String namespace = given.equals(OWN_NAMESPACE) ? null : KubernetesStores.checkNamespace(given);
        String qps = parts.options().getOrDefault("qps", String.valueOf(KubernetesStores.DEFAULT_QPS));
        if (!qps.matches("[1-9]\\d{0,4}")) {
            throw new IllegalArgumentException("The option qps must be a whole number from 1 to 99999.");
        }
        if (!parts.options().getOrDefault("server", "https://x").matches("https?://[^\\s@]+")) {
            throw new IllegalArgumentException("The option server must look like https://host:6443.");
        }
        return context -> {
            RestartingClient<KubernetesClient> client =
                    new RestartingClient<>(() -> connect(parts.options()), KubernetesClient::close);
            return LeaseRecords.open(client, namespace, Integer.parseInt(qps), client::close, context);
        };
    }

    @SuppressWarnings("UnusedException") // A parser's message quotes the file, which holds credentials.
    private static KubernetesClient connect(Map<String, String> options) {
        String file = options.get("kubeconfig");
        String context = options.get("context");
        if (file != null && !new File(file).isFile()) {
            throw new StoreSetupException("The kubeconfig " + Names.quote(file) + " is not a file. Check its path.");
        }
        try {
            Config config =
                    file == null ? Config.autoConfigure(context) : Config.fromKubeconfig(context, new File(file));
            // Without this check, fabric8 would silently use another context or its default server.
            if ((file != null || context != null)
                    && (config.getCurrentContext() == null
                            || (context != null
                                    && !context.equals(
                                            config.getCurrentContext().getName())))) {
                throw new StoreSetupException("The kubeconfig has no "
                        + (context == null ? "current context" : "context " + Names.quote(context))
                        + ". Name one of its contexts with the option context.");
            }
            if (options.containsKey("server")) {
                config.setMasterUrl(options.get("server"));
            }
            // With HTTP/2, all requests would share one connection, which a timeout does not replace.
            config.setHttp2Disable(true);
            return new KubernetesClientBuilder().withConfig(config).build();
        } catch (StoreSetupException e) {
            throw e;
        } catch (RuntimeException e) {
            Throwable cause = e instanceof KubernetesClientException && e.getCause() != null ? e.getCause() : e;
            throw new StoreSetupException(
                    "Cannot set up the Kubernetes client (" + cause.getClass().getSimpleName()
                            + "). Check the kubeconfig and the files that it names, for example with kubectl config view.");
        }
    }
}
