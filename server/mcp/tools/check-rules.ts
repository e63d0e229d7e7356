import { summarizeRules } from '@/engine/policy/rule-state';
import { ruleSchema } from '@/engine/policy/rules';
import { ruleViews } from '@/engine/reports/views/rules-view';
import { answerOf, defineTool, unreadRecords } from '../tool';

export const checkRules = defineTool({
  name: 'check_rules',
  title: 'Check where data may go',
  description:
    "Says of each of the policy's rules whether it holds, is broken or cannot be told, and proves each breach from lineage. With rule, it judges that one instead and saves nothing: use it to ask whether some data reaches some place.",
  input: {
    rule: ruleSchema
      .optional()
      .describe(
        'data takes Fideslang categories such as user.health_and_medical, special, identifiers, tags and terms. Give never, only or both. In a name, * stands for any text.',
      ),
  },
  run(reading, { rule }) {
    const { context, now } = reading;
    const views = ruleViews(context, rule ? [rule] : context.policy.rules, now);
    const breaches = views.flatMap(({ name, breaches: own }) =>
      own.map(({ asset, ...breach }) => ({ rule: name, asset: asset.urn, ...breach })),
    );
    const notChecked = [
      ...unreadRecords(reading),
      ...(views.length === 0 ? [{ reason: 'There is no rule to check. Pass one as rule.' }] : []),
      ...views.flatMap(({ name, doubts }) => doubts.map(({ reason }) => ({ rule: name, reason }))),
    ];
    const rules = views.map(({ breaches: _breaches, doubts: _doubts, ...status }) => status);
    return {
      answer: answerOf(breaches, notChecked),
      summary: summarizeRules(views),
      lists: { rules, breaches, notChecked },
    };
  },
});
