-- CreateTable
CREATE TABLE "RecordSignOff" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "note" TEXT,
    "record" JSONB NOT NULL,

    CONSTRAINT "RecordSignOff_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "RecordSignOff_catalogId_id_idx" ON "RecordSignOff"("catalogId", "id");

-- AddForeignKey
ALTER TABLE "RecordSignOff" ADD CONSTRAINT "RecordSignOff_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;
