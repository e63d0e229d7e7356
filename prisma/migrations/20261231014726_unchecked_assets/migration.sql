-- CreateTable
CREATE TABLE "UncheckedAssets" (
    "catalogId" TEXT NOT NULL,
    "byAnyDetector" TEXT[],
    "forPersonalData" TEXT[],

    CONSTRAINT "UncheckedAssets_pkey" PRIMARY KEY ("catalogId")
);

-- AddForeignKey
ALTER TABLE "UncheckedAssets" ADD CONSTRAINT "UncheckedAssets_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;
