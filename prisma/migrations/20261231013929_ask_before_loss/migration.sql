-- CreateEnum
CREATE TYPE "ScanLoss" AS ENUM ('refused', 'accepted');

-- AlterTable
ALTER TABLE "Scan" ADD COLUMN     "loss" "ScanLoss";
