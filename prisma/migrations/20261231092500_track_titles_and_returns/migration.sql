-- Also enters a finding's new title, and the date on which a dismissed one will be due once it returns.

-- The last millisecond of a day in UTC, which is how a due date is stored.
CREATE FUNCTION day_end(at timestamptz) RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT date_trunc('day', at, 'UTC') + interval '24 hours' - interval '1 millisecond'
$$;

-- It returns text, since only a trigger's own statements can see its transition tables.
-- `source` is a FROM item that calls the findings f, and `extra` is more arguments for jsonb_build_object.
CREATE OR REPLACE FUNCTION tracking_statement(source text, extra text, is_baseline boolean) RETURNS text LANGUAGE sql AS $$
  SELECT format($sql$
    INSERT INTO "AuditEntry" ("catalogId", actor, action, summary, "policyVersion", receipt)
    SELECT c.id, 'Lineament', 'tracked', 'Where findings stand', c."policyVersion",
      jsonb_build_object('isBaseline', %3$L::boolean, 'findings', findings)
    FROM (
      SELECT "catalogId", part, jsonb_agg(standing) AS findings
      FROM (
        SELECT f."catalogId", (row_number() OVER () - 1) / 100 AS part, jsonb_strip_nulls(jsonb_build_object(
          'id', f.id, 'title', f.headline ->> 'title', 'detector', f.detector, 'severity', f.severity,
          'state', CASE
            WHEN f.status = 'dismissed' AND f.dismissal ->> 'cause' IS NOT NULL THEN 'set-aside'
            WHEN f.status IN ('open', 'regressed') AND f.accepted THEN 'backlog'
            ELSE f.status::text END,
          'team', team_of(f.root, f.owners),
          'assignee', (SELECT u.name || ' (' || u.email || ')' FROM "User" u WHERE u.id = f."assigneeId"),
          'dueAt', iso_time(f."dueAt"),
          'isUnchecked', CASE WHEN f."lastSeenScanId" IS NOT NULL AND f.status <> 'resolved' THEN true END,
          'reason', CASE WHEN f.status = 'dismissed' THEN f.dismissal ->> 'reason' END,
          'by', CASE WHEN f.status = 'dismissed' THEN f.dismissal ->> 'by' END,
          'returnsAt', CASE WHEN f.status = 'dismissed' AND f.dismissal -> 'setAside' IS NULL
            THEN iso_time(f."dismissedUntil") END,
          'dueOnReturn', CASE WHEN f.status = 'dismissed' AND f.dismissal -> 'setAside' IS NULL
            THEN iso_time(day_end(f."dismissedUntil") + f."daysLeft" * interval '24 hours') END
          %2$s)) AS standing
        FROM %1$s) standings
      GROUP BY "catalogId", part) parts
    -- A catalog that is being removed has no row here, and gets no entry.
    JOIN "Catalog" c ON c.id = parts."catalogId"
    ORDER BY c.id, part$sql$, source, extra, is_baseline)
$$;

CREATE OR REPLACE FUNCTION track_findings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  -- A new rank or summary alone is not entered, or every scan would add most findings again. Nor is the title of
  -- stale data, which holds its age.
  standing CONSTANT text := $sql$(%1$s.status, %1$s.accepted, %1$s.severity, %1$s."assigneeId", %1$s."dueAt",
    %1$s."dismissedUntil", %1$s.dismissal ->> 'cause', %1$s.dismissal ->> 'reason', %1$s.dismissal -> 'setAside' IS NULL,
    %1$s."lastSeenScanId" IS NULL OR %1$s.status = 'resolved', team_of(%1$s.root, %1$s.owners),
    CASE WHEN %1$s.detector <> 'freshness-violation' THEN %1$s.headline ->> 'title' END)$sql$;
BEGIN
  IF TG_LEVEL = 'ROW' THEN
    EXECUTE tracking_statement(
      format('"Finding" f WHERE f."catalogId" = %L AND f.id = %L', NEW."catalogId", NEW.id),
      format(', ''formerId'', %L', OLD.id), false);
  ELSIF TG_OP = 'DELETE' THEN
    EXECUTE tracking_statement('removed f', ', ''state'', ''merged''', false);
  ELSIF NOT EXISTS (SELECT FROM added) THEN
    RETURN NULL;
  ELSIF TG_OP = 'INSERT' THEN
    EXECUTE tracking_statement('added f', '', false);
  ELSE
    EXECUTE tracking_statement(
      format('added f JOIN removed was USING ("catalogId", id) WHERE %s IS DISTINCT FROM %s',
        format(standing, 'f'), format(standing, 'was')),
      '', false);
  END IF;
  RETURN NULL;
END $$;
