import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Legend, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { CHART_TICK, CHART_TOOLTIP } from '@/components/shared/ui/chart-style';
import { formatTime } from '@/components/shared/ui/time';
import { capitalize, count } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import type { Overview } from '@/server/core/findings/overview';

export function TrendChart({ trend }: Pick<Overview, 'trend'>): ReactNode {
  const totals = trend.map((point) => SEVERITIES.reduce((sum, severity) => sum + point[severity], 0));
  const [first = 0, last = 0] = [totals[0], totals.at(-1)];
  const isOneDay = new Set(trend.map(({ at }) => new Date(at).toDateString())).size === 1;
  const tickOf = (at: string): string =>
    new Date(at).toLocaleString('en', isOneDay ? { timeStyle: 'short' } : { month: 'short', day: 'numeric' });
  return (
    <figure className="rounded-lg border p-3">
      <figcaption className="mb-2 text-muted">
        {trend.length === 1
          ? `${count(last, 'finding')} at the first scan. Each rescan adds a bar.`
          : totals.every((total) => total === last)
            ? `${count(last, 'open finding')} at each of ${count(trend.length, 'scan')}.`
            : `From ${first} to ${count(last, 'open finding')} over ${count(trend.length, 'scan')}.`}
      </figcaption>
      <div aria-hidden>
        <ResponsiveContainer height={193}>
          <BarChart data={trend} accessibilityLayer={false} margin={{ top: 4, right: 4 }}>
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis
              dataKey="at"
              tickFormatter={tickOf}
              tick={CHART_TICK}
              tickLine={false}
              stroke="var(--line-strong)"
            />
            <YAxis
              width={36}
              interval={0}
              allowDecimals={false}
              tick={CHART_TICK}
              tickLine={false}
              axisLine={false}
            />
            <Tooltip
              cursor={{ fill: 'var(--hover)' }}
              contentStyle={CHART_TOOLTIP}
              itemStyle={{ color: 'var(--ink)', padding: 0 }}
              labelFormatter={(at) => formatTime(String(at))}
            />
            <Legend
              iconSize={8}
              itemSorter={null}
              formatter={(name) => <span className="text-muted text-xs">{name}</span>}
            />
            {SEVERITIES.map((severity) => (
              <Bar
                key={severity}
                dataKey={severity}
                name={capitalize(severity)}
                stackId="all"
                maxBarSize={28}
                fill={`var(--bar-${severity})`}
                stroke="var(--surface)"
                isAnimationActive={false}
              />
            ))}
          </BarChart>
        </ResponsiveContainer>
      </div>
    </figure>
  );
}
