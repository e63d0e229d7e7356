-- AlterTable
ALTER TABLE "Scan" ADD COLUMN     "policy" JSONB;

-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "known" JSONB,
ADD COLUMN     "policyScanId" INTEGER;

-- AlterTable
ALTER TABLE "Write" ADD COLUMN     "isSuspended" BOOLEAN NOT NULL DEFAULT false;

-- Earlier scans did not keep their policy. Today's is the one that their findings stand under.
UPDATE "Scan" SET policy = coalesce(c.policy, '{}') FROM "Catalog" c
WHERE "Scan".id = (SELECT min(id) FROM "Scan" s WHERE s."catalogId" = c.id AND s.status = 'succeeded');
