-- Enters where findings stand in the audit trail, whatever changes them, so that a report can replay any period.
-- engine/reports/period/trail.ts describes the receipts. Prisma's schema cannot hold a trigger.

CREATE FUNCTION iso_time(at timestamptz) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

-- The group that owns a finding's root asset, or else its first owner. One that no scan has routed yet has no root.
CREATE FUNCTION team_of(root jsonb, owners text[]) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN root IS NULL THEN owners[1] ELSE coalesce(
    jsonb_path_query_first(root, '$.owners[*] ? (@.urn starts with "urn:li:corpGroup:").name') #>> '{}',
    root #>> '{owners,0,name}') END
$$;

-- It returns text, since only a trigger's own statements can see its transition tables.
-- `source` is a FROM item that calls the findings f, and `extra` is more arguments for jsonb_build_object.
CREATE FUNCTION tracking_statement(source text, extra text, is_baseline boolean) RETURNS text LANGUAGE sql AS $$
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
            THEN iso_time(f."dismissedUntil") END
          %2$s)) AS standing
        FROM %1$s) standings
      GROUP BY "catalogId", part) parts
    -- A catalog that is being removed has no row here, and gets no entry.
    JOIN "Catalog" c ON c.id = parts."catalogId"
    ORDER BY c.id, part$sql$, source, extra, is_baseline)
$$;

CREATE FUNCTION track_findings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  -- A new rank or wording alone is not entered, or every scan would add most findings again.
  standing CONSTANT text := $sql$(%1$s.status, %1$s.accepted, %1$s.severity, %1$s."assigneeId", %1$s."dueAt",
    %1$s."dismissedUntil", %1$s.dismissal ->> 'cause', %1$s.dismissal ->> 'reason', %1$s.dismissal -> 'setAside' IS NULL,
    %1$s."lastSeenScanId" IS NULL OR %1$s.status = 'resolved', team_of(%1$s.root, %1$s.owners))$sql$;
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

CREATE TRIGGER track_inserted AFTER INSERT ON "Finding"
  REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION track_findings();
CREATE TRIGGER track_updated AFTER UPDATE ON "Finding"
  REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION track_findings();
CREATE TRIGGER track_deleted AFTER DELETE ON "Finding"
  REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION track_findings();
CREATE TRIGGER track_renamed AFTER UPDATE OF id ON "Finding"
  FOR EACH ROW WHEN (OLD.id <> NEW.id) EXECUTE FUNCTION track_findings();

-- A catalog that has been scanned starts from a baseline, even an empty one, so that no report speaks for the time before.
INSERT INTO "AuditEntry" ("catalogId", actor, action, summary, "policyVersion", receipt)
SELECT id, 'Lineament', 'tracked', 'Began to track where findings stand', "policyVersion", '{"isBaseline": true, "findings": []}'
FROM "Catalog" c WHERE EXISTS (SELECT FROM "Scan" WHERE "catalogId" = c.id AND status = 'succeeded') ORDER BY id;

DO $$ BEGIN
  EXECUTE tracking_statement('"Finding" f', ', ''firstSeenAt'', iso_time(f."firstSeenAt")', true);
END $$;
