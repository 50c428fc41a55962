package dev.baton.spring.internal.name;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.expression.AccessException;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.MethodExecutor;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.Operation;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.support.ReflectiveMethodResolver;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/**
 * Makes SpEL follow the rules of {@link NameText} wherever it builds text. By itself it would write "null" or an object's
 * address into a name, through {@code +} or through a call such as {@code format}.
 *
 * <p>SpEL lets an application define an operator only for types that SpEL does not handle, and it handles text plus null.
 * So {@code a + b} is rewritten as {@code a * #check + #check * b}, where multiplying by this object checks an operand.
 */
final class StrictText implements OperatorOverloader, MethodResolver {
    /** The variable that the evaluation context must resolve to this object. */
    static final String VARIABLE = "$check";

    private static final String CHECKED_PLUS = " * #" + VARIABLE + " + #" + VARIABLE + " * ";

    private final MethodResolver methods = new ReflectiveMethodResolver();

    /** Returns the expression's text with a check on both sides of each {@code +}. */
    static String withChecks(SpelExpression expression) {
        StringBuilder text = new StringBuilder(expression.getExpressionString());
        additions(expression.getAST())
                .sorted(Comparator.comparingInt(SpelNode::getStartPosition).reversed())
                .forEach(plus -> text.replace(plus.getStartPosition(), plus.getEndPosition(), CHECKED_PLUS));
        return text.toString();
    }

    private static Stream<SpelNode> additions(SpelNode node) {
        Stream<SpelNode> below = IntStream.range(0, node.getChildCount())
                .mapToObj(node::getChild)
                .flatMap(StrictText::additions);
        return node instanceof OpPlus && node.getChildCount() == 2 ? Stream.concat(Stream.of(node), below) : below;
    }

    void installIn(StandardEvaluationContext context) {
        context.setOperatorOverloader(this);
        context.setMethodResolvers(List.of(this));
    }

    @Override
    public boolean overridesOperation(Operation operation, @Nullable Object left, @Nullable Object right) {
        return left instanceof StrictText || right instanceof StrictText;
    }

    /** Returns the operand as checked text, or as a number, which may still be added to another. */
    @Override
    public Object operate(Operation operation, @Nullable Object left, @Nullable Object right) {
        Object operand = left instanceof StrictText ? right : left;
        return operand instanceof Number ? operand : NameText.of(operand);
    }

    @Override
    public @Nullable MethodExecutor resolve(
            EvaluationContext context, Object target, String name, List<TypeDescriptor> argumentTypes)
            throws AccessException {
        MethodExecutor method = methods.resolve(context, target, name, argumentTypes);
        if (method == null) {
            return null;
        }
        return (call, receiver, arguments) -> {
            for (Object argument : arguments) {
                if (argument == null) {
                    throw NameText.nullPart();
                }
                if (receiver instanceof String || receiver == String.class) {
                    NameText.requireOwnText(argument);
                }
            }
            if (name.equals("toString") && arguments.length == 0) {
                NameText.requireOwnText(receiver);
            }
            return method.execute(call, receiver, arguments);
        };
    }
}
