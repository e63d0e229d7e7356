import type { ReactNode } from 'react';
import {
  Area,
  Bar,
  CartesianGrid,
  ComposedChart,
  type DotItemDotProps,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { CHART_TICK, CHART_TOOLTIP } from '@/components/shared/ui/chart-style';
import { formatNumber } from '@/engine/base/prose';
import { nameStep } from '@/engine/reports/period/period';
import type { ReportSummary } from '@/engine/reports/period/period-report';
import { StepTable } from './step-table';
import { useListChoice } from './use-report-url';

const BARS = [
  { list: 'opened', name: 'Opened', fill: 'var(--bar-high)' },
  { list: 'fixed', name: 'Fixed', fill: 'var(--good)' },
] as const;

/** A chart is drawn for the screen's width, and paper gives it no time to draw again. So it is scaled. */
const SCALED_IN_PRINT =
  'print:[&_div]:h-auto! print:[&_div]:w-full! print:[&_svg]:h-auto! print:[&_text]:text-[14px]';

export function Charts({ summary }: { summary: ReportSummary }): ReactNode {
  const [, open] = useListChoice();
  const { stepUnit } = summary;
  const legend = BARS.map(({ name, fill }) => (
    <span key={name} className="flex items-center gap-1.5 font-normal text-muted text-xs">
      <span className="size-2 rounded-xs" style={{ background: fill }} /> {name}
    </span>
  ));
  const point = ({ cx, cy, payload }: DotItemDotProps): ReactNode =>
    payload.open !== null && (
      // biome-ignore lint/a11y/noStaticElementInteractions: StepTable opens the same lists from the keyboard.
      <g cursor="pointer" onClick={() => open({ list: 'open', step: payload.step })}>
        <circle cx={cx} cy={cy} r={2.5} fill="var(--accent)" />
        <circle cx={cx} cy={cy} r={7} fill="var(--accent)" className="opacity-0 hover:opacity-30" />
      </g>
    );
  return (
    <div className="grid break-inside-avoid grid-cols-1 gap-3 lg:grid-cols-2 print:grid-cols-2">
      <Chart summary={summary} title={`Opened and fixed, by ${stepUnit}`} legend={legend}>
        {BARS.map(({ list, name, fill }) => (
          <Bar
            key={list}
            {...{ name, fill }}
            dataKey={list}
            maxBarSize={22}
            cursor="pointer"
            isAnimationActive={false}
            onClick={({ payload }) => open({ list, step: payload.step })}
          />
        ))}
      </Chart>
      <Chart summary={summary} title={`Open at the end of each ${stepUnit}`}>
        <Area
          dataKey="open"
          name="Open"
          stroke="var(--accent)"
          strokeWidth={2}
          fill="var(--accent-soft)"
          dot={point}
          // It would lie over the point, and take its click.
          activeDot={false}
          isAnimationActive={false}
        />
      </Chart>
      <StepTable summary={summary} />
    </div>
  );
}

interface ChartProps {
  summary: ReportSummary;
  title: string;
  legend?: ReactNode;
  children: ReactNode;
}

function Chart({ summary: { steps, stepUnit, period }, title, legend, children }: ChartProps): ReactNode {
  const data = steps.map((counts, step) => ({
    ...counts,
    step,
    name: nameStep(counts.since, stepUnit, period.timeZone),
  }));
  return (
    <figure className="min-w-0 rounded-lg border p-3">
      <figcaption className="mb-2 flex items-center gap-3 font-medium">
        <span className="flex-1">{title}</span> {legend}
      </figcaption>
      <div aria-hidden className={SCALED_IN_PRINT}>
        <ResponsiveContainer height={190}>
          <ComposedChart data={data} accessibilityLayer={false} barGap={0} margin={{ top: 6, right: 12 }}>
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis
              dataKey="name"
              minTickGap={32}
              tick={CHART_TICK}
              tickLine={false}
              stroke="var(--line-strong)"
            />
            <YAxis
              width={48}
              allowDecimals={false}
              tickFormatter={formatNumber}
              tick={CHART_TICK}
              tickLine={false}
              axisLine={false}
            />
            <Tooltip contentStyle={CHART_TOOLTIP} itemStyle={{ color: 'var(--ink)', padding: 0 }} />
            {children}
          </ComposedChart>
        </ResponsiveContainer>
      </div>
    </figure>
  );
}
