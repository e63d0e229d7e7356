export const CHART_TICK = { fill: 'var(--muted)', fontSize: 11 };
export const CHART_TOOLTIP = {
  background: 'var(--surface)',
  border: '1px solid var(--line-strong)',
  borderRadius: 8,
};
