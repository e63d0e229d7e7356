-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "firstSeverity" "Severity";
