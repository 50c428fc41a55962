package dev.baton.spring.internal.name;

import static org.springframework.core.ResolvableType.NONE;
import static org.springframework.util.Assert.isTrue;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;

/**
 * Finds typos without evaluating, by following declared types through an expression. {@code NONE} stands for a type that
 * only the call can tell, on which anything is accepted.
 */
final class ExpressionTypes {
    static final String QUOTE_TEXT = "Fixed text goes in single quotes and a parameter after #, as in 'stock:' + #code";
    private static final Pattern VARIABLE_OR_TEMPLATE = Pattern.compile("#(\\w+)|[#$]\\{");

    private final Map<String, ResolvableType> variables;
    private final TypeLocator types;
    private final BeanFactory beans;

    ExpressionTypes(Map<String, ResolvableType> variables, TypeLocator types, BeanFactory beans) {
        this.variables = variables;
        this.types = types;
        this.beans = beans;
    }

    ResolvableType of(SpelNode expression) {
        return of(expression, null, null);
    }

    /**
     * @param subject what the node applies to, or null at the top, where there is no root object
     * @param element the element of the enclosing projection or selection, to which arguments apply
     */
    private ResolvableType of(SpelNode node, @Nullable ResolvableType subject, @Nullable ResolvableType element) {
        isTrue(!(node instanceof Assign || node instanceof FunctionReference), node.toStringAST() + " is not allowed");
        if (node instanceof CompoundExpression) {
            ResolvableType type = of(node.getChild(0), subject, element);
            for (int i = 1; i < node.getChildCount(); i++) {
                type = of(node.getChild(i), type, element);
            }
            return type;
        }
        if (node instanceof VariableReference) {
            return variable(node.toStringAST().substring(1), element);
        }
        if (node instanceof PropertyOrFieldReference property) {
            return Members.property(required(subject, node), property.getName());
        }
        if (node instanceof Projection || node instanceof Selection) {
            ResolvableType each = elementOf(required(subject, node));
            ResolvableType inner = of(node.getChild(0), each, each);
            if (node instanceof Projection) {
                return ResolvableType.forClassWithGenerics(List.class, inner.toClass());
            }
            // ?[...] keeps all that match, ^[...] and $[...] one of them.
            return node.toStringAST().matches("(?s)(\\?\\.)?\\?\\[.*") ? required(subject, node) : each;
        }
        if (node instanceof Indexer) {
            return indexed(required(subject, node), node.getChild(0), element);
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            of(node.getChild(i), element, element);
        }
        if (node instanceof MethodReference method) {
            return Members.method(required(subject, node), method.getName(), node.getChildCount());
        }
        return leaf(node);
    }

    private ResolvableType leaf(SpelNode node) {
        if (node instanceof StringLiteral) {
            Matcher inside = VARIABLE_OR_TEMPLATE.matcher(node.toStringAST());
            while (inside.find()) {
                isTrue(
                        inside.group(1) != null && !variables.containsKey(inside.group(1)),
                        "nothing is filled in inside the quotes of " + node.toStringAST() + ". " + QUOTE_TEXT);
            }
            return ResolvableType.forClass(String.class);
        }
        if (node instanceof BeanReference) {
            String name = node.toStringAST().substring(1).replace("'", "");
            isTrue(beans.containsBean(name), "there is no bean named " + name);
            Class<?> type = beans.getType(name, false);
            return type == null ? NONE : ResolvableType.forClass(type);
        }
        if (node instanceof TypeReference) {
            return ResolvableType.forClass(types.findType(node.getChild(0).toStringAST()));
        }
        return NONE;
    }

    private ResolvableType variable(String name, @Nullable ResolvableType element) {
        ResolvableType type = name.equals("this") ? element : variables.get(name);
        if (type != null) {
            return type;
        }
        String named = variables.keySet().stream()
                .filter(variable -> !variable.matches("[pa]\\d+"))
                .sorted()
                .collect(Collectors.joining(", #"));
        String help = named.isEmpty()
                ? "Without javac's -parameters flag, parameters are only known as #p0, #p1 and so on"
                : "The method has #" + named;
        throw new IllegalArgumentException(
                "#" + name + " is not a parameter. " + (variables.isEmpty() ? "The method has none" : help));
    }

    private ResolvableType indexed(ResolvableType subject, SpelNode index, @Nullable ResolvableType element) {
        boolean isMap = Map.class.isAssignableFrom(subject.toClass());
        // In map[key] a bare word is the key itself.
        if (!(index instanceof PropertyOrFieldReference && (isMap || subject.toClass() == Object.class))) {
            of(index, element, element);
        }
        return isMap ? subject.asMap().getGeneric(1) : elementOf(subject);
    }

    private static ResolvableType elementOf(ResolvableType several) {
        return several.isArray()
                ? several.getComponentType()
                : several.as(Collection.class).getGeneric(0);
    }

    private static ResolvableType required(@Nullable ResolvableType subject, SpelNode node) {
        if (subject == null) {
            throw new IllegalArgumentException(node.toStringAST() + " refers to nothing. " + QUOTE_TEXT);
        }
        return subject;
    }
}
